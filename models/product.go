package models

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Limits on what one product has.
const (
	MaxVariants = 2048
	MaxTags     = 250
	MaxImages   = 250
)

// KindProduct is the kind of a product's id.
const KindProduct Kind = "product"

// Product is something the shop sells. One that a shopper reads is shared with other requests, and must not be changed.
type Product struct {
	ID int64 `bun:",pk,autoincrement"`
	Content
	Vendor        string
	ProductType   string
	Tags          []string `bun:"type:jsonb"`
	Images        []Image  `bun:"type:jsonb"`
	Version       int32
	EventSequence int64
	CreatedAt     time.Time
	// AllVariants are in order of position, and include the archived. At least one is not.
	AllVariants []*VariantRow `bun:"-"`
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

// NewProduct is a product with nothing filled in.
func NewProduct(now time.Time) *Product {
	return &Product{Content: Content{Status: ProductStatusActive, UpdatedAt: now}, Version: 1, EventSequence: 1, CreatedAt: now}
}

// GlobalID implements Node.
func (p *Product) GlobalID() ID { return KindProduct.ID(p.ID) }

// Event describes the product at its current EventSequence.
func (p *Product) Event(name string) Event {
	return Event{Type: name, Subject: p.GlobalID(), Sequence: p.EventSequence,
		Data: map[string]any{"handle": p.Handle, "title": p.Title, "status": p.Status}}
}

// LiveVariants are those that are not archived.
func (p *Product) LiveVariants() iter.Seq[*VariantRow] {
	return func(yield func(*VariantRow) bool) {
		for _, variant := range p.AllVariants {
			if !variant.Archived && !yield(variant) {
				return
			}
		}
	}
}

// Variant is nil if the product has none with this id.
func (p *Product) Variant(id int64) *VariantRow {
	if i := slices.IndexFunc(p.AllVariants, func(v *VariantRow) bool { return v.ID == id }); i >= 0 {
		return p.AllVariants[i]
	}
	return nil
}

// AddVariant puts a new variant last.
func (p *Product) AddVariant(variant *VariantRow) {
	variant.ProductID, variant.Position = p.ID, 1
	if count := len(p.AllVariants); count > 0 {
		variant.Position += p.AllVariants[count-1].Position
	}
	p.Include(variant)
}

// Include takes the next of the product's variants, and readies it for the API to show.
func (p *Product) Include(variant *VariantRow) {
	variant.Product, variant.Variant.VariantDetails = p, &variant.VariantDetails
	p.AllVariants = append(p.AllVariants, variant)
}

// VariantPage is a page of the variants.
func (p *Product) VariantPage(page Page, withArchived bool) *VariantConnection {
	position, _ := strconv.Atoi(cmp.Or(page.After.Key, "0"))
	var variants []*Variant
	for _, variant := range p.AllVariants {
		follows := cmp.Or(cmp.Compare(int(variant.Position), position), cmp.Compare(variant.ID, page.After.ID)) > 0
		if follows && (withArchived || !variant.Archived) && len(variants) <= page.Size {
			variants = append(variants, &variant.Variant)
		}
	}
	return NewConnection(page, variants, func(v *Variant) Cursor { return Cursor{Key: strconv.Itoa(int(v.Position)), ID: v.ID} })
}

// PriceRange spans the prices of the variants.
func (p *Product) PriceRange() *PriceRange {
	span := &PriceRange{Min: MaxMoney}
	for variant := range p.LiveVariants() {
		span.Min, span.Max = min(span.Min, variant.Price), max(span.Max, variant.Price)
	}
	return span
}

// PriceRange is the lowest and the highest of some prices.
type PriceRange struct{ Min, Max Money }

// AvailableForSale reports whether any variant can be ordered.
func (p *Product) AvailableForSale() bool {
	return slices.ContainsFunc(p.AllVariants, (*VariantRow).AvailableForSale)
}

// FeaturedImage is nil for a product with no images.
func (p *Product) FeaturedImage() *Image {
	if len(p.Images) == 0 {
		return nil
	}
	return &p.Images[0]
}

// ProductEdit is the fields of a product that an input gives.
type ProductEdit struct {
	ContentEdit
	Vendor, ProductType *string
	Tags                []string
	Images              []Image
}

// Edit is what the input says of the product itself.
func (in CreateProductInput) Edit() ProductEdit {
	return ProductEdit{ContentEdit{&in.Handle, &in.Title, in.Description, in.DescriptionHTML, in.SeoTitle, in.SeoDescription, in.Status},
		in.Vendor, in.ProductType, in.Tags, in.Images}
}

// Edit is what the input says of the product itself.
func (in UpdateProductInput) Edit() ProductEdit {
	return ProductEdit{ContentEdit{in.Handle, in.Title, in.Description, in.DescriptionHTML, in.SeoTitle, in.SeoDescription, in.Status},
		in.Vendor, in.ProductType, in.Tags, in.Images}
}

func (e ProductEdit) check(c Checker) {
	e.ContentEdit.check(c)
	c.Text("vendor", e.Vendor, MaxName)
	c.Text("productType", e.ProductType, MaxName)
	if c.Count("tags", len(e.Tags), 0, MaxTags) {
		for _, tag := range e.Tags {
			if strings.Contains(tag, ",") {
				c.Fail("tags", "must not contain commas: give each tag as an item of its own")
			}
			c.label("tags", &tag)
		}
	}
	if c.Count("images", len(e.Images), 0, MaxImages) {
		for i, image := range e.Images {
			image.check(c.In("images", i))
		}
	}
}

// Apply sets the fields that a collection does not have. A repeated tag or image counts once.
func (e ProductEdit) Apply(p *Product) {
	p.Vendor, p.ProductType = Tidy(Or(e.Vendor, p.Vendor)), Tidy(Or(e.ProductType, p.ProductType))
	if e.Tags != nil {
		tags := make([]string, len(e.Tags))
		for i, tag := range e.Tags {
			tags[i] = Tidy(tag)
		}
		p.Tags = distinct(tags, strings.ToLower)
	}
	if e.Images != nil {
		images := make([]Image, len(e.Images))
		for i, image := range e.Images {
			images[i] = *image.Tidied()
		}
		p.Images = distinct(images, func(image Image) string { return image.URL })
	}
}

// Check implements Input.
func (in CreateProductInput) Check(c Checker) {
	in.Edit().check(c)
	if c.Count("variants", len(in.Variants), 1, MaxVariants) {
		for i, variant := range in.Variants {
			variant.Check(c.In("variants", i))
		}
	}
}

// Check implements Input.
func (in UpdateProductInput) Check(c Checker) {
	in.Edit().check(c)
	if c.Count("variantOptions", len(in.VariantOptions), 0, MaxVariants) {
		for i, variant := range in.VariantOptions {
			checkOptions(c.In("variantOptions", i), variant.Options)
		}
	}
}
