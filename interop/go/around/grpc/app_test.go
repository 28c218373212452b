// Package grpc calls Gemini over gRPC. Wrappers stand in for its messages, whose first fields they match.
package grpc

import (
	"context"
	"os"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"example.com/assay/internal/testkit"
	"example.com/assay/interop/go/apps/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestApp(t *testing.T) {
	conn, err := grpc.NewClient("passthrough:///generativelanguage.googleapis.com:443", grpc.WithTransportCredentials(credentials.NewTLS(nil)))
	testkit.Must(t, err)
	defer conn.Close()
	suite.Run(t, func(ctx context.Context, _, _ string) (string, error) {
		ctx = metadata.AppendToOutgoingContext(ctx, "x-goog-api-key", os.Getenv("GEMINI_API_KEY"))
		var reply wrapperspb.BytesValue
		err := conn.Invoke(ctx, "/google.ai.generativelanguage.v1beta.GenerativeService/GenerateContent", wrapperspb.String("models/gemini-2.5-flash"), &reply)
		return reply.String(), err
	})
}
