package shopifycsv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	maxProblems     = 100 // one mistake is often repeated on every row
	maxQuotedLength = 60  // enough to recognise a cell by
)

// Problem is one thing to fix in a file.
type Problem struct {
	Row     int    // as a spreadsheet numbers it; 0 if the whole file is at fault
	Column  string // as the file spells it; empty if the whole row is at fault
	Message string // the value, what is wrong with it and the fix
}

func (p Problem) String() string {
	switch {
	case p.Row == 0:
		return p.Message
	case p.Column == "":
		return fmt.Sprintf("row %d: %s", p.Row, p.Message)
	}
	return fmt.Sprintf("row %d, column %q: %s", p.Row, p.Column, p.Message)
}

// InvalidFileError is how Read refuses a file. Its text has a line per problem.
type InvalidFileError struct {
	Problems []Problem // at most 100, in row order
	Omitted  int       // how many more were found
}

func (e *InvalidFileError) Error() string {
	var lines []string
	for _, problem := range e.Problems {
		lines = append(lines, problem.String())
	}
	if e.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", e.Omitted))
	}
	return strings.Join(lines, "\n")
}

// Add keeps the problems of the earliest rows, in whatever order they are found.
func (e *InvalidFileError) Add(problem Problem) {
	at, _ := slices.BinarySearchFunc(e.Problems, problem.Row+1, func(p Problem, row int) int {
		return cmp.Compare(p.Row, row)
	})
	e.Problems = slices.Insert(e.Problems, at, problem)
	if len(e.Problems) > maxProblems {
		e.Problems = e.Problems[:maxProblems]
		e.Omitted++
	}
}

func invalidFile(message string) error {
	return &InvalidFileError{Problems: []Problem{{Message: message}}}
}

// quote makes a cell short and safe to print on a terminal.
func quote(cell string) string {
	if tooLong(cell, maxQuotedLength) {
		return fmt.Sprintf("%.*q...", maxQuotedLength, cell)
	}
	return fmt.Sprintf("%q", cell)
}
