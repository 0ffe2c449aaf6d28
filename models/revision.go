package models

import "reflect"

// Revision is a product that is being edited, and what it was before.
type Revision struct {
	*Product
	was      Product
	variants map[int64]VariantRow
}

// Revise starts an edit.
func (p *Product) Revise() *Revision {
	revision := &Revision{Product: p, was: *p, variants: make(map[int64]VariantRow, len(p.AllVariants))}
	for _, variant := range p.AllVariants {
		revision.variants[variant.ID] = *variant
	}
	return revision
}

// Changes is what an edit did to a product's variants.
type Changes struct {
	Added, Edited []*VariantRow
	// Affected are the others, if their product's title or status changed. An order that is being decided must notice that too.
	Affected []*VariantRow
}

// Finish counts the edit in the versions of whatever it changed, and reports whether that is anything.
func (r *Revision) Finish() (changes Changes, changed bool) {
	was := r.was
	was.AllVariants = r.AllVariants
	if changed = !reflect.DeepEqual(&was, r.Product); changed {
		r.Version = was.Version + 1
	}
	for _, variant := range r.AllVariants {
		switch before, stored := r.variants[variant.ID]; {
		case !stored:
			changes.Added, changed = append(changes.Added, variant), true
		case !reflect.DeepEqual(&before, variant):
			changes.Edited, changed = append(changes.Edited, variant), true
			variant.Version = before.Version + 1
			variant.EventSequence++
		case r.Status != was.Status || r.Title != was.Title:
			changes.Affected = append(changes.Affected, variant)
			variant.EventSequence++
		}
	}
	if changed {
		r.EventSequence++
	}
	return changes, changed
}
