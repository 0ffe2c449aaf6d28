package repo

// CheckoutSettings are the choices about orders.
type CheckoutSettings struct{}
