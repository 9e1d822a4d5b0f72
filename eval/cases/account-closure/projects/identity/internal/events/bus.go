package events

import (
	"context"
	"encoding/json"

	amqp "github.com/rabbitmq/amqp091-go"
)

type Bus struct{ Channel *amqp.Channel }

func (b Bus) Publish(ctx context.Context, key string, payload any) error {
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	return b.Channel.PublishWithContext(ctx, "company", key, false, false, amqp.Publishing{Body: body})
}
