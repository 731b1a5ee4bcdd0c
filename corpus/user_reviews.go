package corpus

import (
	"fmt"
	"io"

	"github.com/seer-toolkit/seer/internal/table"
)

// ReadUserReviews reads a file of one user's reviews, in any format that Load takes. Only
// the text is needed, and no time is read. The path "-" reads stdin.
func ReadUserReviews(path string, stdin io.Reader, yield func(review Review, text string)) error {
	columns := reviewColumns()
	columns[itemColumn].Optional, columns[timeColumn].Ignored = true, true
	ratings := newRatingParser(nil)
	var user string
	return table.Read(path, table.Options{Stdin: stdin}, columns, func(row *table.Row) (err error) {
		review := Review{User: row.Text(userColumn), Item: row.Text(itemColumn)}
		if user == "" {
			user = review.User
		} else if review.User != "" && review.User != user {
			return row.Wrong(userColumn, fmt.Sprintf("is not %q, and the file must hold one user's reviews", user))
		}
		if review.Rating, review.Rated, err = ratings.read(row); err != nil {
			return err
		}
		yield(review, row.Raw(textColumn))
		return nil
	})
}
