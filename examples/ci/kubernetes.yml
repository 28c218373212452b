# The image holds the assay command, and your suite in its working folder.
#
#   kubectl apply -f kubernetes.yml
#   kubectl wait job/evals --for=jsonpath='{.status.conditions[0].status}'=True --timeout=6h
#   kubectl patch job/evals-gate -p '{"spec": {"suspend": false}}'
#   kubectl logs -f job/evals-gate    # that job's result is the verdict
#   kubectl delete -f kubernetes.yml  # so that the next run finds no old report
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: eval-reports
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 5Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: evals
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 0 # a retry would roll the dice again; the other shards go on
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: your-evals-image
          command: [sh, -c, "exec assay run --shard $((JOB_COMPLETION_INDEX + 1))/4"]
          env:
            - {name: ASSAY_MODE, value: live}
            - {name: ASSAY_OUT, value: /reports}
            - name: OPENAI_API_KEY
              valueFrom:
                secretKeyRef: {name: openai, key: api-key}
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: eval-reports}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: evals-gate
spec:
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: gate
          image: your-evals-image
          command: [sh, -c, 'exec assay merge "$ASSAY_OUT"/*/shard-*.json -o "$ASSAY_OUT"/evaluation.json']
          env:
            - {name: ASSAY_OUT, value: /reports}
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: eval-reports}
