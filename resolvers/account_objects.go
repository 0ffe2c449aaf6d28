package resolvers

import (
	"context"
	"slices"

	"oncecart/internal/mutation"
	"oncecart/models"
)

type accountLoaders struct {
	customerIDs  sightings
	profiles     loader[models.Profile]
	addressBooks loader[[]models.SavedAddress]
}

func (r *Resolver) addAccountNodes() {
	r.nodes[models.KindCustomer] = byRow(asReader(r.shop.Customer))
	r.nodes[models.KindSavedAddress] = byRow(asReader(r.shop.SavedAddress))
	r.nodes[models.KindStaffKey] = byRow(asReader(r.shop.StaffKey))
}

func (l *loaders) sawCustomers(customers ...*models.Customer) {
	for _, customer := range customers {
		l.customerIDs.add(customer.ID)
	}
}

func loadProfile(ctx context.Context, customerID int64) (models.Profile, error) {
	q := requestOf(ctx)
	return q.profiles.load(customerID, &q.customerIDs, func(ids []int64) (map[int64]models.Profile, error) {
		return q.shop.Profiles(ctx, ids)
	})
}

func loadAddressBook(ctx context.Context, customerID int64) ([]models.SavedAddress, error) {
	q := requestOf(ctx)
	return q.addressBooks.load(customerID, &q.customerIDs, func(ids []int64) (map[int64][]models.SavedAddress, error) {
		return q.shop.AddressBooks(ctx, ids)
	})
}

func findAddress(ctx context.Context, customerID int64, wanted func(models.SavedAddress) bool) (*models.SavedAddress, error) {
	book, err := loadAddressBook(ctx, customerID)
	if i := slices.IndexFunc(book, wanted); i >= 0 {
		return &book[i], err
	}
	return nil, err
}

func customerPayload(ctx context.Context, result mutation.Result) (*models.CustomerPayload, error) {
	customer, err := subject(ctx, result, asReader(requestOf(ctx).shop.Customer))
	return &models.CustomerPayload{Payload: result.Payload, Customer: customer}, err
}

func savedAddressPayload(ctx context.Context, result mutation.Result) (*models.SavedAddressPayload, error) {
	shop := requestOf(ctx).shop
	entry, err := subject(ctx, result, asReader(shop.SavedAddress))
	payload := &models.SavedAddressPayload{Payload: result.Payload, SavedAddress: entry}
	if entry != nil && err == nil {
		payload.Customer, err = read(ctx, shop.Customer, entry.CustomerID)
	}
	return payload, err
}

func staffKeyPayload(ctx context.Context, result mutation.Result) (*models.StaffKeyPayload, error) {
	key, err := subject(ctx, result, asReader(requestOf(ctx).shop.StaffKey))
	return &models.StaffKeyPayload{Payload: result.Payload, StaffKey: key}, err
}

func sessionPayload(session *models.SessionPayload, err error) (*models.SessionPayload, error) {
	if err == nil {
		return session, nil
	}
	refusal, err := userErrors(err)
	return &models.SessionPayload{UserErrors: refusal}, err
}

func acknowledgement(err error) (*models.AcknowledgementPayload, error) {
	refusal, err := userErrors(err)
	return &models.AcknowledgementPayload{UserErrors: refusal}, err
}
