# Set `image` to the name and tag that you pushed, then: kubectl apply -f deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stonegame
  labels: { app.kubernetes.io/name: stonegame }
spec:
  # No `replicas`: the autoscaler owns that number.
  selector:
    matchLabels: { app.kubernetes.io/name: stonegame }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app.kubernetes.io/name: stonegame }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "8080" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15 # above the drain delay and timeout together
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: stonegame }
      containers:
        - name: stonegame
          image: stonegame:TAG
          ports:
            - { name: http, containerPort: 8080 }
          # Threads, the memory budget and the connection limit follow from these limits.
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { cpu: "2", memory: 512Mi }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: stonegame
spec:
  selector: { app.kubernetes.io/name: stonegame }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: stonegame
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: stonegame }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: "1" }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: stonegame
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: stonegame }
