package review

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bloomlink/bloomlink/internal/linkfile"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Serve serves the page on a port of 127.0.0.1, or on a free one for 0, until
// the context ends. It tells ready the page's address, which holds a secret.
func (s *Session) Serve(ctx context.Context, port int, ready func(url string)) error {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return fmt.Errorf("%w; choose another `port`, or leave it out", err)
	}
	address, token := listener.Addr().String(), rand.Text()
	server := &http.Server{Handler: guard(address, token, s.routes()), ReadTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	ready("http://" + address + "/" + token + "/")
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard keeps out other users of the machine, who lack the token, and other
// sites, whose names may resolve to this machine.
func guard(address, token string, next http.Handler) http.Handler {
	address = strings.TrimSuffix(address, ":80") // as browsers write it
	hosts := []string{address, strings.Replace(address, "127.0.0.1", "localhost", 1)}
	policy := fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; connect-src 'self'; base-uri 'none'; "+
		"form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
		hashSource(script), hashSource(style))
	next = http.NewCrossOriginProtection().Handler(http.StripPrefix("/"+token, next))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		given, _, closed := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case !slices.Contains(hosts, r.Host) || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			http.Error(w, "Open the whole address that bloomlink review printed. It changes with each start.",
				http.StatusForbidden)
		case !closed:
			http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func hashSource(source string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n"))) // as a browser reads it
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (s *Session) routes() http.Handler {
	page := strings.NewReplacer("<style>", "<style>"+style, "<script>", "<script>"+script).Replace(markup)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, page) // the browser may have gone
	})
	mux.HandleFunc("GET /state", func(w http.ResponseWriter, _ *http.Request) { s.sendState(w, http.StatusOK) })
	mux.HandleFunc("POST /turns/{turn}/{action}", s.takeAction)
	return mux
}

// takeAction serves a decision. One on a person has the query same, with a 1 or a 0 for each row that was shown.
func (s *Session) takeAction(w http.ResponseWriter, r *http.Request) {
	turn, err := strconv.Atoi(r.PathValue("turn"))
	action := r.PathValue("action")
	actions := []string{string(linkfile.Match), string(linkfile.Not), string(linkfile.Unsure), undo}
	if s.sample.ofPeople {
		actions = []string{save, string(linkfile.Unsure), undo}
	}
	if err != nil || !slices.Contains(actions, action) {
		http.NotFound(w, r)
		return
	}
	switch err := s.act(turn, action, r.URL.Query().Get("same")); {
	case errors.Is(err, errNoRow):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, errStale):
		s.sendState(w, http.StatusConflict)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		s.sendState(w, http.StatusOK)
	}
}

func (s *Session) sendState(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(s.State()) // the browser may have gone
}
