package workers

import (
	"net/http"

	"oncecart/repo"
)

func (c *crew) addPaymentWork() {}

// AddWebhookRoutes receives the payment providers' callbacks.
func AddWebhookRoutes(mux *http.ServeMux, shop *repo.Shop) {}
