package models

// MaxSavedAddresses is the size of an address book.
const MaxSavedAddresses = 100

// KindSavedAddress is the kind of an address book entry's id.
const KindSavedAddress Kind = "address"

// SavedAddress is an entry in a customer's address book.
type SavedAddress struct {
	ID                int64 `bun:",pk,autoincrement"`
	CustomerID        int64
	Address           *Address `bun:"type:jsonb"`
	IsDefaultShipping bool
	IsDefaultBilling  bool
}

// SavedAddressPayload is the answer of a mutation on an entry.
type SavedAddressPayload struct {
	Payload
	SavedAddress *SavedAddress
	Customer     *Customer
}

// GlobalID implements Node.
func (a *SavedAddress) GlobalID() ID { return KindSavedAddress.ID(a.ID) }

// Check implements Input.
func (in AddAddressInput) Check(c Checker) { c.Address("address", in.Address) }

// Check implements Input.
func (in UpdateAddressInput) Check(c Checker) { c.Address("address", in.Address) }

// Check implements Input.
func (RemoveAddressInput) Check(Checker) {}
