package scan

import (
	"io/fs"
	"syscall"
)

// changeTime moves on even when a tool restores the modification time.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
