package store

import (
	"context"
	"database/sql"
	"errors"
)

// batch runs many statements in one transaction, preparing each once.
// After the first error it does nothing, and err holds that error.
type batch struct {
	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

// newBatch drops ctx's cancellation, which costs a goroutine a statement. The transaction still ends with ctx.
func newBatch(ctx context.Context, tx *sql.Tx) *batch {
	return &batch{ctx: context.WithoutCancel(ctx), tx: tx, prepared: map[string]*sql.Stmt{}}
}

func (b *batch) statement(query string) *sql.Stmt {
	if b.err == nil && b.prepared[query] == nil {
		b.prepared[query], b.err = b.tx.PrepareContext(b.ctx, query)
	}
	return b.prepared[query]
}

func (b *batch) exec(query string, args ...any) {
	if statement := b.statement(query); b.err == nil {
		_, b.err = statement.ExecContext(b.ctx, args...)
	}
}

// scan reports whether there was a row.
func (b *batch) scan(columns []any, query string, args ...any) bool {
	statement := b.statement(query)
	if b.err != nil {
		return false
	}
	err := statement.QueryRowContext(b.ctx, args...).Scan(columns...)
	if !errors.Is(err, sql.ErrNoRows) {
		b.err = err
	}
	return err == nil
}
