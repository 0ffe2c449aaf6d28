package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["createCollection"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"handle": unique(), "title": "Gifts"}, obj{"title": "Sale"}}
	}
	specimens["updateCollection"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"collectionId": s.collection(unique()), "expectedVersion": 1, "title": "Sale"}, obj{"title": "New"}}
	}
	for _, name := range []string{"addCollectionProducts", "removeCollectionProducts"} {
		specimens[name] = func(s *shop) specimen {
			product := s.product(nil)
			return specimen{s.staff, obj{"collectionId": s.collection(unique(), product), "productIds": []string{product}},
				obj{"productIds": []string{product, product}}}
		}
	}
}

func (s *shop) collection(handle string, products ...string) string {
	s.t.Helper()
	return s.staff.mutate("createCollection", obj{"handle": handle, "title": handle, "productIds": products}, "collection { id }").ok().text("collection.id")
}

func TestCollectionKeepsItsOwnOrder(t *testing.T) {
	s := newShop(t)
	a, b, c := s.product(obj{"title": "A"}), s.product(obj{"title": "B"}), s.product(obj{"title": "C"})
	gifts := s.collection("Gifts", b, a, b)
	titles := func(caller client) []string {
		return caller.query(`{ collection(handle: "GIFTS") { products { nodes { title } } } }`).ok().texts("products.nodes.#.title")
	}
	change := func(name string, products ...string) answer {
		return s.staff.mutate(name, obj{"collectionId": gifts, "productIds": products}, "")
	}

	require.Equal(t, []string{"B", "A"}, titles(s.anonymous))
	change("addCollectionProducts", c, b).ok()
	require.Equal(t, []string{"A", "C", "B"}, titles(s.anonymous))
	change("removeCollectionProducts", a).ok()
	change("addCollectionProducts", a, "product_999").is("NOT_FOUND").at("productIds", "1")
	require.Equal(t, []string{"C", "B"}, titles(s.anonymous))
	s.staff.mutate("createCollection", obj{"handle": "gifts", "title": "Again"}, "").is("INVALID_INPUT").at("handle")

	hide := obj{"collectionId": gifts, "expectedVersion": 1, "status": "DRAFT"}
	s.staff.mutate("updateCollection", hide, "").ok()
	s.staff.mutate("updateCollection", hide, "").is("VERSION_CONFLICT")
	require.Equal(t, []string{"C", "B"}, titles(s.staff))
	require.Empty(t, titles(s.anonymous))
	require.Empty(t, s.anonymous.titles(`filter: {collection: "gifts"}`))
	require.Empty(t, s.anonymous.node(b, "... on Product { collections { nodes { id } } }").ok().texts("collections.nodes"))
}

func TestNestedCollectionsTakeAFixedNumberOfStatements(t *testing.T) {
	s := newShop(t)
	server, tap := s.startTapped()
	for range 12 {
		s.collection(unique(), s.product(nil), s.product(nil))
	}

	for _, caller := range []client{s.staff, s.anonymous} {
		var found answer
		statements := tap.during(func() {
			found = caller.via(server).query(`{ collections { nodes { id products(first: 5) { nodes { variants { nodes { id } } collections(first: 2) { nodes { id } } } } } } }`).ok()
		}, "collections", "products", "variants")

		require.Len(t, statements, 7)
		require.Len(t, found.texts("nodes"), 12)
		require.Equal(t, found.texts("nodes.#.id"), found.texts("nodes.#.products.nodes.1.collections.nodes.0.id"))
	}
}

func TestAProductEditedAsItJoinsACollectionIsListedAsEdited(t *testing.T) {
	s := newShop(t)
	slow, tap := s.startTapped()
	product, gifts := s.product(nil), s.collection("gifts")
	awaitCommit, proceed := tap.stallCommitOf(t, "INSERT INTO collection_products")
	added := inBackground(func() answer {
		return s.staff.via(slow).insist("addCollectionProducts", obj{"collectionId": gifts, "productIds": []string{product}}, "")
	})
	awaitCommit()

	edited := inBackground(func() answer {
		return s.staff.insist("updateProduct", obj{"productId": product, "expectedVersion": 1, "title": "Hidden", "status": "DRAFT"}, "")
	})
	eventually(t, "the edit waits or ends", func() bool { return len(edited) > 0 || s.lockWaits() > 0 })
	proceed()
	(<-added).ok()
	(<-edited).ok()

	require.Equal(t, []string{"Hidden"}, s.staff.titles(`filter: {collection: "gifts", status: DRAFT}`))
}
