package batch

import "github.com/seer-toolkit/seer/internal/table"

// IDColumns returns the input's names for the user's and the item's column, as Run would
// choose them. The user's is empty for the general view. It needs a row, and no Model.
func (j *Job) IDColumns() (user, item string, err error) {
	err = table.Read(j.Path, table.Options{Stdin: j.Stdin, Encoding: j.Encoding}, j.columns(), func(row *table.Row) error {
		user, item = row.Name(userColumn), row.Name(itemColumn)
		return nil
	})
	return user, item, adviseColumns(err)
}
