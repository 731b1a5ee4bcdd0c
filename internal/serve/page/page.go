// Package page is the web page on which to try a model. Its files are served as
// they are written, and it asks for nothing but them and the JSON API.
package page

import (
	"embed"
	"net/http"
)

//go:embed *.html *.css *.js *.svg
var files embed.FS

// Paths lists the URL paths that Handler answers.
func Paths() []string {
	paths := []string{"/"}
	entries, _ := files.ReadDir(".") // it is there
	for _, entry := range entries {
		if entry.Name() != "index.html" {
			paths = append(paths, "/"+entry.Name())
		}
	}
	return paths
}

// Handler serves the page's files.
func Handler() http.Handler { return http.FileServerFS(files) }
