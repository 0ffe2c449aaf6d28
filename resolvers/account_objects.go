package resolvers

import "oncecart/models"

type accountLoaders struct{}

func (r *Resolver) addAccountNodes() {
	r.nodes[models.KindCustomer] = byRow(asReader(r.shop.Customer))
}

func sessionPayload(session *models.SessionPayload, err error) (*models.SessionPayload, error) {
	if err == nil {
		return session, nil
	}
	refusal, err := userErrors(err)
	return &models.SessionPayload{UserErrors: refusal}, err
}
