package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"time"
)

const (
	smallCatalogue, largeCatalogue = 10_000, 100_000
	vocabulary                     = 20_000
)

var searchProducts = newRequest(
	`query Search($text: String) { products(first: 20, search: $text) { nodes { id title handle availableForSale priceRange { min { amount } } } } }`,
	`{"text":"%s"}`, `{"data":{"products":{"nodes":[`)

// newWords makes up words whose frequencies follow Zipf's law, as those of real text do.
func newWords(seed uint64) func(count int) string {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(seed, 0)), 1.1, 2, vocabulary-1)
	const consonants, vowels = "bcdfghklmnprstvz", "aeiou"
	return func(count int) string {
		words := make([]string, count)
		for i := range words {
			for digits := ranks.Uint64()*7919%500_000 + 6400; digits > 0; digits /= 80 {
				words[i] += string(consonants[digits%16]) + string(vowels[digits/16%5])
			}
		}
		return strings.Join(words, " ")
	}
}

// searches are by turns a word, two words, a prefix and a typo. Staff send them, since their reads are never cached.
func searches(_ context.Context, s *shop) (operation, error) {
	words, turn := newWords(2), 0
	return func(c *client) error {
		word := words(1)
		turn++
		_, err := c.send(searchProducts, s.staffToken, []string{word, word + " " + words(1), word[:4], word[:3] + word[4:]}[turn%4])
		return err
	}, nil
}

func lastPage(ctx context.Context, s *shop) (operation, error) {
	cursors, err := s.pageCursors(ctx)
	return func(c *client) error {
		_, err := c.send(readListing, s.staffToken, cursors[len(cursors)-1])
		return err
	}, err
}

// atTwoSizes has one client repeat an operation in a large shop, with its rate in a small one as the yardstick.
func atTwoSizes(prepare func(context.Context, *shop) (operation, error)) func(context.Context, *shop, time.Duration) (result, error) {
	return func(ctx context.Context, s *shop, counted time.Duration) (measured result, _ error) {
		for _, products := range []int{smallCatalogue, largeCatalogue} {
			sized, err := s.withCatalogue(ctx, products)
			if err != nil {
				return result{}, err
			}
			smaller := measured.perSecond
			if measured, err = (workload{prepare: prepare}).measure(ctx, sized.shop, counted, false); err != nil {
				return result{}, err
			}
			measured.ownYardstick = smaller
		}
		return measured, nil
	}
}

// An importedShop has a database of its own, which one import filled.
type importedShop struct {
	*shop
	took time.Duration
	usage
}

// importedShops are kept for the other workloads that need the same size.
var importedShops = map[int]*importedShop{}

func (s *shop) withCatalogue(ctx context.Context, products int) (*importedShop, error) {
	if imported := importedShops[products]; imported != nil {
		return imported, nil
	}
	sized, err := s.inNewDatabase(ctx, fmt.Sprint("catalogue_", products), "")
	if err != nil {
		return nil, err
	}
	sized.customerTokens = []string{""}
	if output, err := sized.command(ctx, "audit").CombinedOutput(); err != nil { // which migrates, so the import need not
		return nil, fmt.Errorf("audit: %w: %s", err, output)
	}

	imported, err := sized.importProducts(ctx, productFile(0, products), products)
	importedShops[products] = imported
	return imported, err
}

func (s *shop) importProducts(ctx context.Context, file io.Reader, variants int) (*importedShop, error) {
	command := s.command(ctx, "import", "-")
	command.Stdin = file
	began := time.Now()
	if output, err := command.CombinedOutput(); err != nil || !bytes.Contains(output, fmt.Appendf(nil, "variants: %d created", variants)) {
		return nil, fmt.Errorf("import ended with %v: %s", command.ProcessState, output)
	}
	return &importedShop{s, time.Since(began), usageOf(command.ProcessState.SysUsage().(*syscall.Rusage))}, nil
}

// productFile has the products numbered from first to before end. Each has one variant, which makes the most work for a
// given number of variants.
func productFile(first, end int) io.Reader {
	words := newWords(uint64(1 + first))
	file := bytes.NewBufferString("Handle,Title,Body (HTML),Vendor,Tags,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Image Src\n")
	for i := first; i < end; i++ {
		fmt.Fprintf(file, "product-%d,%s,<p>%s</p>,%s,\"%s, %s\",SKU-%[1]d,shopify,100,%[7]d.99,https://example.test/%[1]d.jpg\n",
			i, words(3), words(20), words(1), words(1), words(1), i%500)
	}
	return file
}

func measureImport(ctx context.Context, s *shop, _ time.Duration) (result, error) {
	imported, err := s.withCatalogue(ctx, largeCatalogue)
	if err != nil {
		return result{}, err
	}
	var copying time.Duration
	for _, table := range []string{"products", "variants", "facet_products", "stock_movements", "search_words", "outbox"} {
		took, err := imported.timeCopy(ctx, table)
		if err != nil {
			return result{}, err
		}
		copying += took
	}
	return result{
		load:         load{perSecond: largeCatalogue / imported.took.Seconds(), p50: imported.took, p99: imported.took},
		peakMemoryMB: imported.peakMemoryMB, ownYardstick: largeCatalogue / copying.Seconds(),
	}, nil
}

// timeCopy copies a table's rows into an empty one with the same indexes.
func (s *shop) timeCopy(ctx context.Context, table string) (time.Duration, error) {
	rows, err := os.CreateTemp("", "oncecart-bench-*.tsv")
	if err != nil {
		return 0, err
	}
	defer os.Remove(rows.Name())
	defer rows.Close()
	if _, err := s.db.PgConn().CopyTo(ctx, rows, "COPY "+table+" TO STDOUT"); err != nil {
		return 0, err
	}
	if _, err := rows.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	if _, err := s.db.Exec(ctx, fmt.Sprintf("CREATE TABLE copy_of_%s (LIKE %[1]s INCLUDING ALL)", table)); err != nil {
		return 0, err
	}
	began := time.Now()
	_, err = s.db.PgConn().CopyFrom(ctx, rows, "COPY copy_of_"+table+" FROM STDIN")
	return time.Since(began), err
}
