package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *mutationResolver) UpdateProfile(ctx context.Context, input models.UpdateProfileInput) (*models.CustomerPayload, error) {
	return customerPayload(ctx, run(ctx, input, r.shop.UpdateProfile))
}

func (r *mutationResolver) RequestEmailVerification(ctx context.Context, input models.RequestEmailVerificationInput) (*models.CustomerPayload, error) {
	return customerPayload(ctx, r.shop.RequestEmailVerification(ctx, begin(ctx), input))
}

func (r *mutationResolver) VerifyEmail(ctx context.Context, input models.VerifyEmailInput) (*models.AcknowledgementPayload, error) {
	return acknowledgement(r.shop.VerifyEmail(ctx, input))
}

func (r *mutationResolver) DeleteAccount(ctx context.Context, input models.DeleteAccountInput) (*models.AcknowledgementPayload, error) {
	return acknowledgement(r.shop.DeleteAccount(ctx, begin(ctx).Caller, input))
}

func (r *mutationResolver) EraseCustomer(ctx context.Context, input models.EraseCustomerInput) (*models.CustomerPayload, error) {
	return customerPayload(ctx, run(ctx, input, r.shop.EraseCustomer))
}

func (r *queryResolver) Customers(ctx context.Context, first *int32, after *string, filter *models.CustomerFilter) (*models.Connection[models.Customer], error) {
	page, err := models.ParsePage("customers", first, after)
	if err != nil {
		return nil, err
	}
	customers, err := r.shop.Customers(ctx, models.Or(filter, models.CustomerFilter{}), page)
	if err == nil {
		requestOf(ctx).sawCustomers(customers.Nodes...)
	}
	return customers, err
}
