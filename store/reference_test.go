//go:build vecreference

package store

import (
	"database/sql"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	upstream "github.com/asg017/sqlite-vec-go-bindings/cgo"
	_ "github.com/mattn/go-sqlite3"

	"cinch/skills"
)

// The binary has sqlite-vec compiled to Go. The upstream C build must read its tables and agree with it.
func TestUpstreamSqliteVecFindsTheSameNeighbours(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	randomVector := func() []float32 {
		vector := make([]float32, 384)
		for i := range vector {
			vector[i] = float32(random.NormFloat64())
		}
		return vector
	}
	path := filepath.Join(t.TempDir(), "cinch.db")
	db := open(t, path)
	source, err := db.PutSource(t.Context(), skills.Source{})
	check(t, err)
	var entries []skills.Entry
	var passages []skills.Passage
	var vectors [][]float32
	for i := range 500 {
		name := fmt.Sprint(i)
		entry := skills.Entry{Skill: skills.Skill{Source: source, Path: name, Key: name, Status: skills.Active}}
		entry.Index.Passage.Hash = name
		entries, passages, vectors = append(entries, entry), append(passages, entry.Index.Passage), append(vectors, randomVector())
	}
	check(t, db.Put(t.Context(), entries))
	check(t, db.PutVectors(t.Context(), "e", passages, vectors))
	var queries [][]float32
	var ours [][]skills.Similarity
	for range 20 {
		query := randomVector()
		nearest, err := db.Nearest(t.Context(), skills.Gate{Scope: []int64{source}}, "e", query, 10)
		check(t, err)
		queries, ours = append(queries, query), append(ours, nearest)
	}
	// Two SQLite libraries must not have one file open in one process.
	check(t, db.Close())

	upstream.Auto()
	reference, err := sql.Open("sqlite3", path)
	check(t, err)
	defer reference.Close()
	for i, query := range queries {
		blob, err := upstream.SerializeFloat32(query)
		check(t, err)
		theirs, err := list(t.Context(), reference, similarityColumns, `
			WITH near AS MATERIALIZED (SELECT rowid, distance FROM vectors_1 WHERE embedding MATCH ? AND k = 10)
			SELECT s.id, 1 - distance FROM near JOIN embedded e ON e.id = near.rowid JOIN skills s ON s.passage = e.passage ORDER BY distance`, blob)
		check(t, err)
		if len(theirs) != 10 || len(ours[i]) != 10 {
			t.Fatalf("query %d has %d neighbours here and %d upstream", i, len(ours[i]), len(theirs))
		}
		for rank, want := range theirs {
			if got := ours[i][rank]; got.Skill != want.Skill || math.Abs(got.Cosine-want.Cosine) > 1e-5 {
				t.Errorf("query %d, rank %d: %v here and %v upstream", i, rank+1, got, want)
			}
		}
	}
}
