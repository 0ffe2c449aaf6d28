package models

import (
	"fmt"
	"slices"
)

// Caller is who sent a request. The zero value is anonymous.
type Caller struct {
	Role Role
	// CustomerID is 0 for staff, who so share one scope of keys: rotating a credential cannot double a write.
	CustomerID int64
	SessionID  int64
	// Address is the network that the request came from, for quotas. It is never stored.
	Address string
}

// Staff is the caller behind every staff credential.
var Staff = Caller{Role: RoleStaff}

// IsStaff reports whether the caller acts for the shop.
func (c Caller) IsStaff() bool { return c.Role == RoleStaff }

// CanSee reports whether the caller may see and change what this customer owns.
func (c Caller) CanSee(ownerID int64) bool {
	return c.IsStaff() || c.CustomerID != 0 && c.CustomerID == ownerID
}

// Require refuses a caller with none of the roles.
func (c Caller) Require(roles ...Role) error {
	switch {
	case slices.Contains(roles, c.Role):
		return nil
	case c.Role == "":
		return ErrNoToken
	default:
		return AccessError{"FORBIDDEN", fmt.Sprintf("This needs one of the roles %v, and the token's role is %s.", roles, c.Role)}
	}
}

// Call is one use of a mutation: who sent it, under which key, and a digest of its input.
type Call struct {
	Caller
	Key         string
	Fingerprint []byte
}
