package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"oncecart/internal/mutation"
	"oncecart/internal/shopifycsv"
	"oncecart/models"
	"oncecart/repo"
	"oncecart/samples"
)

// loadSamples fills a shop that has no products. The amounts are whole, so they suit any currency.
func loadSamples(ctx context.Context, shop *repo.Shop) error {
	file, err := shopifycsv.Read(strings.NewReader(samples.Catalogue), shop.Currency)
	if err != nil {
		return err
	}
	report, err := shop.ImportProducts(ctx, file, repo.ImportOptions{IntoEmptyShop: true})
	if err != nil || report.Products.Created == 0 {
		return err
	}
	return errors.Join(
		addSample(ctx, shop, "createCoupon", shop.CreateCoupon, models.CreateCouponInput{
			ClientMutationID: "sample-coupon", Code: "WELCOME10", PercentOff: new(models.Decimal("10")),
		}),
		addSample(ctx, shop, "createShippingMethod", shop.CreateShippingMethod, models.CreateShippingMethodInput{
			ClientMutationID: "sample-standard", Method: &models.ShippingMethodInput{Name: "Standard", Price: "5", FreeFrom: new(models.Decimal("75"))},
		}),
		addSample(ctx, shop, "createShippingMethod", shop.CreateShippingMethod, models.CreateShippingMethodInput{
			ClientMutationID: "sample-express", Method: &models.ShippingMethodInput{Name: "Express", Price: "12"},
		}),
		addSample(ctx, shop, "setTaxRate", shop.SetTaxRate, models.SetTaxRateInput{
			ClientMutationID: "sample-tax", CountryCode: new("GB"), Percent: "20", IncludedInPrices: new(true),
		}),
	)
}

// addSample does a write as staff would. A refusal, such as of a coupon code that the shop has already, leaves that sample out.
func addSample[In models.Input](ctx context.Context, shop *repo.Shop, name string, write mutation.Write[In], input In) error {
	return mutation.Run(ctx, shop.Runner, mutation.Origin{Mutation: name, Caller: models.Staff}, input, write).Err
}

// demoLinks are lines for the welcome. Only a token that is being shown anyway goes into one, and in the
// fragment, which a browser never sends.
func demoLinks(addr net.Addr, shownToken string) string {
	if shownToken != "" {
		shownToken = "#token=" + shownToken
	}
	return fmt.Sprintf("  Demo shop   http://%s/\n  Flash sale  http://%[1]s/rush%s\n", addr, shownToken)
}
