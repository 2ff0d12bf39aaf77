package console

import (
	"embed"
	"io/fs"
	"net/http"
	"sync"

	"freshet/server/internal/knowledge"
)

//go:embed assets templates
var files embed.FS

// assetsVersion is in each asset's address, so that a browser can keep them until the program changes.
var assetsVersion = sync.OnceValue(func() string {
	var texts []string
	names, _ := fs.Glob(files, "assets/*") // the pattern is valid
	for _, name := range names {
		text, _ := files.ReadFile(name) // it is in the program
		texts = append(texts, string(text))
	}
	return knowledge.Digest(texts...)
})

func assetAddress(name string) string { return "/assets/" + name + "?v=" + assetsVersion() }

func serveAsset(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("v") == assetsVersion() {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	http.FileServerFS(files).ServeHTTP(w, r)
}
