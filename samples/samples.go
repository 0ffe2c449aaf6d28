// Package samples holds the data that "oncecart serve --demo" loads.
package samples

import _ "embed"

// Catalogue is a product CSV whose prices suit any currency.
//
//go:embed catalogue.csv
var Catalogue string
