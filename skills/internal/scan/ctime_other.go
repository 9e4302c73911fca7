//go:build !linux && !darwin

package scan

import "io/fs"

func changeTime(fs.FileInfo) int64 { return 0 }
