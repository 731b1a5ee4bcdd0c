package table

import "strings"

// UserColumn has the usual names of a column of users' ids.
func UserColumn() Column {
	return Column{
		Name:      "user",
		Aliases:   strings.Fields("user_id reviewer_id reviewer customer_id customer"),
		Fallbacks: strings.Fields("author_id author user_name"),
	}
}

// ItemColumn has the usual names of a column of items' ids. Amazon's parent_asin
// joins the colours and sizes of one product, so it is preferred to asin.
func ItemColumn() Column {
	return Column{
		Name:      "item",
		Aliases:   strings.Fields("item_id product_id product parent_asin business_id"),
		Fallbacks: strings.Fields("asin sku"),
	}
}
