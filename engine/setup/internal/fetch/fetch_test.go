package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const content = "0123456789abcdefghij"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func whole(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// firstHalf promises everything and sends ten bytes.
func firstHalf(w http.ResponseWriter) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	fmt.Fprint(w, content[:10])
	w.(http.Flusher).Flush()
}

func served(t *testing.T, h http.HandlerFunc) (File, string) {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	sum, _ := SHA256(strings.NewReader(content))
	return File{URL: server.URL, SHA256: sum}, filepath.Join(t.TempDir(), "file")
}

func TestDownloadEndsWhole(t *testing.T) {
	for name, c := range map[string]struct {
		part    string
		handler http.HandlerFunc
	}{
		"part of another version": {"XXXX", whole},
		"part that is complete":   {content, whole},
		"part that is too long":   {content + "x", whole},
		"server without ranges":   {content[:4], func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) }},
		"dropped connection": {"", func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Range") == "bytes=10-" {
				whole(w, r)
			} else {
				firstHalf(w)
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f, path := served(t, c.handler)
			must(t, os.WriteFile(path+".part", []byte(c.part), 0o644))
			must(t, Download(t.Context(), f, path, func(_, _ int64) {}))
			if got, _ := os.ReadFile(path); string(got) != content {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestInterruptedDownloadContinues(t *testing.T) {
	f, path := served(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Range") != "" {
			whole(w, r)
			return
		}
		firstHalf(w)
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := Download(ctx, f, path, func(_, _ int64) { cancel() }); !errors.Is(err, context.Canceled) || size(path) != 0 {
		t.Fatalf("got %v and a file of %d bytes", err, size(path))
	}
	must(t, Download(t.Context(), f, path, func(done, total int64) {
		if done < 10 || total != 20 {
			t.Errorf("progress %d of %d", done, total)
		}
	}))
}

func TestCorruptDownloadIsDiscarded(t *testing.T) {
	f, path := served(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "other") })
	if err := Download(t.Context(), f, path, func(_, _ int64) {}); !errors.Is(err, errCorrupt) || size(path)+size(path+".part") != 0 {
		t.Errorf("got %v", err)
	}
}

func unpackTar(t *testing.T, dir string, headers ...tar.Header) error {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	w := tar.NewWriter(z)
	for _, h := range headers {
		must(t, w.WriteHeader(&h))
	}
	must(t, errors.Join(w.Close(), z.Close()))
	archive := filepath.Join(t.TempDir(), "a.tgz")
	must(t, os.WriteFile(archive, b.Bytes(), 0o644))
	return Unpack(t.Context(), archive, dir)
}

func TestUnpackKeepsLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows releases are zip files")
	}
	dir := t.TempDir()
	must(t, unpackTar(t, dir, tar.Header{Name: "./", Typeflag: tar.TypeDir}, tar.Header{Name: "./lib/a.so.1", Mode: 0o755},
		tar.Header{Name: "./lib/a.so", Typeflag: tar.TypeSymlink, Linkname: "a.so.1"}))
	if info, err := os.Stat(filepath.Join(dir, "lib/a.so")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestUnpackStaysInItsFolder(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "in")
	for _, headers := range [][]tar.Header{
		{{Name: "../out"}},
		{{Name: filepath.Join(parent, "out")}},
		{{Name: "up", Typeflag: tar.TypeSymlink, Linkname: ".."}, {Name: "up/out"}},
		{{Name: "a", Typeflag: tar.TypeSymlink, Linkname: "."}, {Name: "a/b", Typeflag: tar.TypeSymlink, Linkname: ".."}, {Name: "b/out"}},
	} {
		if unpackTar(t, dir, headers...) == nil {
			t.Errorf("accepted %s", headers[0].Name)
		}
	}

	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range []string{"lib/fine", "../out"} {
		_, err := w.Create(name)
		must(t, err)
	}
	archive := filepath.Join(t.TempDir(), "a.zip")
	must(t, errors.Join(w.Close(), os.WriteFile(archive, b.Bytes(), 0o644)))
	if Unpack(t.Context(), archive, dir) == nil {
		t.Error("accepted the zip file")
	}
	_, err := os.Stat(filepath.Join(dir, "lib", "fine"))
	must(t, err)
	if entries, _ := os.ReadDir(parent); len(entries) != 1 {
		t.Errorf("wrote outside: %v", entries)
	}
}
