package main

import "github.com/spf13/cobra"

func draftCommand() *cobra.Command {
	return &cobra.Command{Use: "draft DIR", Short: "Have a model write cases from documents", Hidden: true}
}
