package process

import "os"

// An Input is a pipe to a program, which tells whether the program has read what it was sent.
type Input struct {
	// File is the end for the program to read.
	File *os.File
	w    *os.File
	progress
}

// NewInput returns an empty pipe.
func NewInput() (*Input, error) {
	r, w, err := os.Pipe()
	return &Input{File: r, w: w}, err
}

// End tells the program that there are no more lines.
func (in *Input) End() { _ = in.w.Close() }

// Close frees the pipe.
func (in *Input) Close() {
	_ = in.File.Close()
	in.End()
}
