package fairness

import (
	"context"
	"os"
	"time"

	"github.com/redis/go-redis/v9"
)

var store = redis.NewClient(&redis.Options{Addr: os.Getenv("REDIS_ADDR"), MaxRetries: 3})

func count(ctx context.Context, key string) int64 {
	n := store.Incr(ctx, key).Val()
	store.ExpireNX(ctx, key, 5*time.Minute)
	return n
}
