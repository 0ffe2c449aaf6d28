package repo

import (
	"time"

	"oncecart/internal/live"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// ObjectTopic changes with an order or a variant.
func ObjectTopic(id models.ID) live.Topic {
	kind, _ := id.Split()
	return live.NewTopic(string(kind), kind.Row(id))
}

// OrderRequestTopic changes with what became of a customer's key.
func OrderRequestTopic(customerID int64, key string) live.Topic {
	return live.NewTopic(key, customerID)
}

// WatchChanges starts a hub that hears of every server's writes, until the shop closes. Call it before any write runs.
func (s *Shop) WatchChanges(poll time.Duration) *live.Hub {
	hub := live.NewHub(s.redis, poll)
	s.closers = append(s.closers, hub.Close)
	s.Runner.OnCommit(func(change mutation.Change) { hub.Changed(topicsOf(change)...) })
	return hub
}

func topicsOf(change mutation.Change) []live.Topic {
	topics := make([]live.Topic, 0, len(change.Events)+len(change.Records))
	for _, event := range change.Events {
		if event.Type != "order.placed" { // nobody can be following an order yet
			topics = append(topics, ObjectTopic(event.Subject))
		}
		for _, variantID := range event.Sold {
			topics = append(topics, live.NewTopic(string(models.KindVariant), variantID))
		}
	}
	for _, record := range change.Records {
		if record.Scope == orderScope {
			topics = append(topics, OrderRequestTopic(record.CallerID, record.Key))
		}
	}
	return topics
}
