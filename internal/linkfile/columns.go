// Package linkfile knows the files that hold a linkage or judge one: links, clusters, labels and truth.
//
// Links have a line for each pair, under id_a and id_b. Clusters have a line for each row, under id and cluster.
// A truth has either shape, and labels are pairs with a reviewer's decision.
package linkfile

import "github.com/bloomlink/bloomlink/internal/result"

// typedColumns lists the columns that are not plain text.
var typedColumns = map[string]result.Column{
	"id":             {Kind: result.ID},
	"id_a":           {Kind: result.ID},
	"id_b":           {Kind: result.ID},
	"cluster":        {Kind: result.ID},
	"best_candidate": {Kind: result.ID},
	"token":          {Kind: result.ID},
	"person":         {Kind: result.ID},
	"into":           {Kind: result.ID},
	"probability":    {Kind: result.Number, Decimals: 6},
	"score":          {Kind: result.Number, Decimals: 6},
	"weight":         {Kind: result.Number, Decimals: 2},
	"draw":           {Kind: result.Number},
	"linked":         {Kind: result.Bool},
}

// Columns returns the named columns, each with the type that it has in every file of results.
func Columns(names ...string) []result.Column {
	columns := make([]result.Column, len(names))
	for i, name := range names {
		columns[i] = typedColumns[name]
		columns[i].Name = name
	}
	return columns
}
