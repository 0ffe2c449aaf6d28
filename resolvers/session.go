package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
	"time"
)

func (r *customerResolver) FirstName(ctx context.Context, obj *models.Customer) (*string, error) {
	profile, err := loadProfile(ctx, obj.ID)
	return profile.FirstName, err
}

func (r *customerResolver) LastName(ctx context.Context, obj *models.Customer) (*string, error) {
	profile, err := loadProfile(ctx, obj.ID)
	return profile.LastName, err
}

func (r *customerResolver) Phone(ctx context.Context, obj *models.Customer) (*string, error) {
	profile, err := loadProfile(ctx, obj.ID)
	return profile.Phone, err
}

func (r *customerResolver) CreatedAt(ctx context.Context, obj *models.Customer) (*time.Time, error) {
	profile, err := loadProfile(ctx, obj.ID)
	return &profile.CreatedAt, err
}

func (r *customerResolver) Addresses(ctx context.Context, obj *models.Customer) ([]models.SavedAddress, error) {
	return loadAddressBook(ctx, obj.ID)
}

func (r *customerResolver) DefaultShippingAddress(ctx context.Context, obj *models.Customer) (*models.SavedAddress, error) {
	return findAddress(ctx, obj.ID, func(a models.SavedAddress) bool { return a.IsDefaultShipping })
}

func (r *customerResolver) DefaultBillingAddress(ctx context.Context, obj *models.Customer) (*models.SavedAddress, error) {
	return findAddress(ctx, obj.ID, func(a models.SavedAddress) bool { return a.IsDefaultBilling })
}

func (r *mutationResolver) RegisterCustomer(ctx context.Context, input models.RegisterCustomerInput) (*models.SessionPayload, error) {
	return sessionPayload(r.shop.RegisterCustomer(ctx, begin(ctx).Caller, input))
}

func (r *mutationResolver) Login(ctx context.Context, input models.LoginInput) (*models.SessionPayload, error) {
	return sessionPayload(r.shop.Login(ctx, begin(ctx).Caller, input))
}

func (r *mutationResolver) RenewSession(ctx context.Context) (*models.SessionPayload, error) {
	return sessionPayload(r.shop.RenewSession(ctx, begin(ctx).Caller))
}

func (r *mutationResolver) Logout(ctx context.Context) (*models.AcknowledgementPayload, error) {
	return acknowledgement(r.shop.Logout(ctx, begin(ctx).Caller))
}

func (r *mutationResolver) ChangePassword(ctx context.Context, input models.ChangePasswordInput) (*models.SessionPayload, error) {
	return sessionPayload(r.shop.ChangePassword(ctx, begin(ctx).Caller, input))
}

func (r *mutationResolver) RequestPasswordReset(ctx context.Context, input models.RequestPasswordResetInput) (*models.AcknowledgementPayload, error) {
	return acknowledgement(r.shop.RequestPasswordReset(ctx, begin(ctx).Caller, input))
}

func (r *mutationResolver) ResetPassword(ctx context.Context, input models.ResetPasswordInput) (*models.SessionPayload, error) {
	return sessionPayload(r.shop.ResetPassword(ctx, begin(ctx).Caller, input))
}

func (r *queryResolver) Viewer(ctx context.Context) (*models.Customer, error) {
	caller, err := reader(ctx)
	if err != nil || caller.CustomerID == 0 {
		return nil, err
	}
	return r.shop.Customer(ctx, caller, caller.CustomerID)
}

func (r *Resolver) Customer() graph.CustomerResolver { return &customerResolver{r} }

type customerResolver struct{ *Resolver }
