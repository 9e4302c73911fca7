package fetch

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// Unpack extracts a .zip, .tgz or .tar.zst file into dir. Nothing is written outside dir, whatever the archive says.
func Unpack(ctx context.Context, archive, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	f, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer f.Close()
	switch {
	case strings.HasSuffix(archive, ".zip"):
		r, err := zip.NewReader(f, size(archive))
		if err != nil {
			return err
		}
		return unzip(ctx, r, root)
	case strings.HasSuffix(archive, ".zst"):
		r, err := zstd.NewReader(f)
		if err != nil {
			return err
		}
		defer r.Close()
		return untar(ctx, tar.NewReader(r), root)
	default:
		r, err := gzip.NewReader(f)
		if err != nil {
			return err
		}
		return untar(ctx, tar.NewReader(r), root)
	}
}

func untar(ctx context.Context, r *tar.Reader, root *os.Root) error {
	for ctx.Err() == nil {
		h, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		name := filepath.Clean(h.Name)
		if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		switch h.Typeflag {
		case tar.TypeReg:
			err = writeFile(root, name, h.FileInfo().Mode(), r)
		case tar.TypeLink:
			err = root.Link(h.Linkname, name)
		case tar.TypeSymlink:
			if filepath.IsAbs(h.Linkname) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), h.Linkname)) {
				return fmt.Errorf("link %q points outside the archive", h.Name)
			}
			err = root.Symlink(h.Linkname, name)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func unzip(ctx context.Context, r *zip.Reader, root *os.Root) error {
	for _, f := range r.File {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !f.Mode().IsRegular() {
			continue
		}
		if err := root.MkdirAll(filepath.Dir(f.Name), 0o755); err != nil {
			return err
		}
		in, err := f.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(writeFile(root, f.Name, f.Mode(), in), in.Close()); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(root *os.Root, name string, mode fs.FileMode, r io.Reader) error {
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode.Perm()&0o755|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, r)
	return errors.Join(err, out.Close())
}
