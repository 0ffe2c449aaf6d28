package models

// KindCollection is the kind of a collection's id.
const KindCollection Kind = "collection"

// maxProductIDs bounds one request, not a collection.
const maxProductIDs = 1000

// Collection is products that staff have put together.
type Collection struct {
	ID int64 `bun:",pk,autoincrement"`
	Content
	// TitleKey is what collections are sorted by.
	TitleKey      string
	Image         *Image `bun:"type:jsonb"`
	Version       int32
	EventSequence int64
}

// The API's containers of collections.
type (
	CollectionConnection = Connection[Collection]
	CollectionEdge       = Edge[Collection]
	CollectionPayload    struct {
		Payload
		Collection *Collection
	}
)

// GlobalID implements Node.
func (c *Collection) GlobalID() ID { return KindCollection.ID(c.ID) }

// Cursor is the collection's place in a list by title.
func (c *Collection) Cursor() Cursor { return Cursor{Key: c.TitleKey, ID: c.ID} }

// Event describes the collection at its current EventSequence.
func (c *Collection) Event(name string) Event {
	return Event{Type: name, Subject: c.GlobalID(), Sequence: c.EventSequence,
		Data: map[string]any{"handle": c.Handle, "title": c.Title, "status": c.Status}}
}

// Edit is what the input says of the collection's page.
func (in CreateCollectionInput) Edit() ContentEdit {
	return ContentEdit{&in.Handle, &in.Title, in.Description, in.DescriptionHTML, in.SeoTitle, in.SeoDescription, in.Status}
}

// Edit is what the input says of the collection's page.
func (in UpdateCollectionInput) Edit() ContentEdit {
	return ContentEdit{in.Handle, in.Title, in.Description, in.DescriptionHTML, in.SeoTitle, in.SeoDescription, in.Status}
}

// Check implements Input.
func (in CreateCollectionInput) Check(c Checker) {
	in.Edit().check(c)
	in.Image.check(c.In("image"))
	c.Count("productIds", len(in.ProductIds), 0, maxProductIDs)
}

// Check implements Input.
func (in UpdateCollectionInput) Check(c Checker) {
	in.Edit().check(c)
	in.Image.Value().check(c.In("image"))
}

// Check implements Input.
func (in AddCollectionProductsInput) Check(c Checker) {
	c.Count("productIds", len(in.ProductIds), 1, maxProductIDs)
}

// Check implements Input.
func (in RemoveCollectionProductsInput) Check(c Checker) {
	c.Count("productIds", len(in.ProductIds), 1, maxProductIDs)
}
