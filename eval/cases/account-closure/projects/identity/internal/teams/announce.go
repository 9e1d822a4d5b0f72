package teams

import (
	"context"

	"example.com/identity/internal/events"
)

func Announce(ctx context.Context, bus events.Bus, id int64, name string) error {
	return bus.Publish(ctx, "team.created", map[string]any{"team_id": id, "name": name})
}
