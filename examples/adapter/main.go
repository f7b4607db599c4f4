// Command adapter puts go-redis' SetEx behind the line protocol, for ttlcheck to find its fault:
//
//	ttlcheck store -- go run ./examples/adapter
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/redis/go-redis/v9"
)

func main() {
	options, err := redis.ParseURL(os.Getenv("REDIS_URL"))
	if err != nil {
		log.Fatal("REDIS_URL is not a Redis URL")
	}
	client := redis.NewClient(options)
	for {
		var (
			key string
			ttl time.Duration
		)
		if _, err := fmt.Scanf("set %s %d\n", &key, &ttl); err != nil {
			return
		}
		//nolint:staticcheck // deprecated, and widely used
		if err := client.SetEx(context.Background(), key, "value", ttl).Err(); err != nil {
			fmt.Println("error", err)
		} else {
			fmt.Println("ok")
		}
	}
}
