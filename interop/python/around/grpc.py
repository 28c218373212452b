"""A call to Gemini over gRPC, in bytes, so that it needs no generated code."""

import os

import grpc

from apps import serve

channel = grpc.secure_channel("generativelanguage.googleapis.com", grpc.ssl_channel_credentials())
generate = channel.unary_unary("/google.ai.generativelanguage.v1beta.GenerativeService/GenerateContent")
key = ("x-goog-api-key", os.environ["GEMINI_API_KEY"])

serve(lambda _: repr(generate(b"\n\x17models/gemini-2.5-flash", metadata=[key])))
