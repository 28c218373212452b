// Package interop tests Assay against real SDKs and agent frameworks. It is a module of its own, so that they
// stay out of users' builds. Run it with make interop.
//
// The folders go, js and python each hold programs of three kinds, with a test for each:
//
//   - apps are ordinary apps, which TestRecording records and replays.
//   - around are clients that the recorder may miss, and TestAround says which it does.
//   - transcripts print their library's messages, which TestTranscripts reads.
//
// They all call the providers' own addresses. Package sandbox sends those to package mock.
package interop
