package main

import "github.com/spf13/cobra"

func examCommand() *cobra.Command {
	return &cobra.Command{Use: "exam --judge MODEL", Short: "Test whether a model is fit to judge"}
}
