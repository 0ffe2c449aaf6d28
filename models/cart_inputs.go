package models

// Check implements Input.
func (in CreateCartInput) Check(c Checker) { c.lines(in.Lines, 0, 1) }

// Check implements Input.
func (in AddCartLinesInput) Check(c Checker) { c.lines(in.Lines, 1, 1) }

// Check implements Input.
func (in UpdateCartLinesInput) Check(c Checker) { c.lines(in.Lines, 1, 0) }

// Check implements Input.
func (in SetCartCouponInput) Check(c Checker) { c.Name("code", in.Code) }

// Check implements Input.
func (in UpdateCartInput) Check(c Checker) {
	c.Email("email", in.Email.Value())
	c.Address("shippingAddress", in.ShippingAddress.Value())
	c.Address("billingAddress", in.BillingAddress.Value())
}

// Apply sets the fields that were given.
func (in UpdateCartInput) Apply(cart *CartRow) {
	if email, given := in.Email.ValueOK(); given {
		cart.Email = email
	}
	if address, given := in.ShippingAddress.ValueOK(); given {
		cart.ShippingAddress = address.Normalized()
	}
	if address, given := in.BillingAddress.ValueOK(); given {
		cart.BillingAddress = address.Normalized()
	}
	if method, given := in.ShippingMethodID.ValueOK(); method != nil {
		cart.ShippingMethodID = new(KindShippingMethod.Row(*method))
	} else if given {
		cart.ShippingMethodID = nil
	}
}
