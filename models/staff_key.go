package models

import "time"

// KindStaffKey is the kind of a staff key's id.
const KindStaffKey Kind = "staffKey"

// StaffKey is what is kept of a staff bearer token.
type StaffKey struct {
	ID        int64 `bun:",pk,autoincrement"`
	Name      string
	Hash      []byte
	EndsWith  string
	CreatedAt time.Time `bun:",nullzero,default:now()"`
	RevokedAt *time.Time
}

// The API's containers of staff keys.
type (
	StaffKeyConnection = Connection[StaffKey]
	StaffKeyEdge       = Edge[StaffKey]
	StaffKeyPayload    struct {
		Payload
		StaffKey *StaffKey
		Token    *string
	}
)

// GlobalID implements Node.
func (k *StaffKey) GlobalID() ID { return KindStaffKey.ID(k.ID) }

// Check implements Input.
func (in CreateStaffKeyInput) Check(c Checker) { c.Name("name", &in.Name) }

// Check implements Input.
func (RevokeStaffKeyInput) Check(Checker) {}
