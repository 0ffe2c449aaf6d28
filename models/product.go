package models

import "regexp"

const (
	maxDescription = 100_000
	maxVariants    = 2048
)

// KindProduct is the kind of a product's id.
const KindProduct Kind = "product"

// Product is something the shop sells.
type Product struct {
	ID            int64 `bun:",pk,autoincrement"`
	Handle        string
	Title         string
	Description   string
	Status        ProductStatus
	Version       int32
	EventSequence int64
}

// The API's containers of products.
type (
	ProductConnection = Connection[Product]
	ProductEdge       = Edge[Product]
	ProductPayload    struct {
		Payload
		Product *Product
	}
)

// GlobalID implements Node.
func (p *Product) GlobalID() ID { return KindProduct.ID(p.ID) }

// Event describes the product at its current EventSequence.
func (p *Product) Event(name string) Event {
	return Event{Type: name, Subject: p.GlobalID(), Sequence: p.EventSequence,
		Data: map[string]any{"handle": p.Handle, "title": p.Title, "status": p.Status}}
}

// Check implements Input.
func (in CreateProductInput) Check(c Checker) {
	checkHandle(c, &in.Handle)
	c.Name("title", &in.Title)
	c.Text("description", in.Description, maxDescription)
	if c.Count("variants", len(in.Variants), 1, maxVariants) {
		for i, variant := range in.Variants {
			variant.Check(c.In("variants", i))
		}
	}
}

// Check implements Input.
func (in UpdateProductInput) Check(c Checker) {
	checkHandle(c, in.Handle)
	c.Name("title", in.Title)
	c.Text("description", in.Description, maxDescription)
}

var handleSyntax = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_.-]*$`)

func checkHandle(c Checker, handle *string) {
	if handle != nil && !handleSyntax.MatchString(*handle) {
		c.Fail("handle", "must be letters, digits and dashes, such as enamel-mug")
	}
	c.Text("handle", handle, MaxName)
}
