// Package examples holds the operations that the playground opens with. Tests run them against a
// server, and through the code generators.
package examples

import "embed"

// Operations has one named operation in each file.
//
//go:embed operations/*.graphql
var Operations embed.FS

// Tour is the order in which the operations tell their story.
var Tour = []string{"Products", "CreateGuestSession", "PlaceOrder", "UpdateRemark", "MyOrders", "CancelOrder"}
