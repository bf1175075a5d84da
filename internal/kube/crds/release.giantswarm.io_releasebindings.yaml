---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: releasebindings.release.giantswarm.io
spec:
  group: release.giantswarm.io
  names:
    categories:
    - giantswarm
    kind: ReleaseBinding
    listKind: ReleaseBindingList
    plural: releasebindings
    singular: releasebinding
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - description: The release that the cluster's label names
      jsonPath: .status.release
      name: Release
      type: string
    - description: The Kubernetes versions that really run
      jsonPath: .status.kubernetes.summary
      name: Kubernetes
      type: string
    - description: Whether the cluster runs what its label says
      jsonPath: .status.conditions[?(@.type=="UpToDate")].status
      name: UpToDate
      type: string
    - description: Why it is up to date or not
      jsonPath: .status.conditions[?(@.type=="UpToDate")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - description: The reason in words
      jsonPath: .status.conditions[?(@.type=="UpToDate")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ReleaseBinding is the operator's record of what one cluster runs,
          and may still use.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ReleaseBindingSpec is the record. It is in the spec because
              backups drop status.
            properties:
              holds:
                description: Holds are the revisions whose components the cluster
                  may still use. A hold ends one upgrade hold after its `doneAt`.
                items:
                  description: RevisionHold keeps the components of one revision of
                    a release for a cluster.
                  properties:
                    components:
                      description: Components are the names of the components that
                        the cluster may run, where no revision lists them.
                      items:
                        type: string
                      type: array
                    doneAt:
                      description: |-
                        DoneAt is since when the cluster has been done with the upgrade away from this revision. The hold ends one
                        upgrade hold later.
                      format: date-time
                      type: string
                    leftAt:
                      description: LeftAt is since when the cluster no longer names
                        this revision.
                      format: date-time
                      type: string
                    release:
                      description: Release is the name of the release.
                      type: string
                    revision:
                      description: Revision is the ID of the revision. It is empty
                        if the operator has never seen the one that the cluster runs.
                      type: string
                    scheduled:
                      description: Scheduled is true if the cluster has only had an
                        upgrade to the release scheduled.
                      type: boolean
                  required:
                  - release
                  type: object
                type: array
              revision:
                description: Revision is the one whose apps and topology the cluster
                  is given. It holds no component.
                type: string
              rollouts:
                description: Rollouts has its progress in each rollout.
                items:
                  description: RolloutProgress is how far one rollout has taken a
                    cluster. It outlives the rollout, until another takes the cluster.
                  properties:
                    alreadyThere:
                      description: AlreadyThere is true if the cluster's label named
                        the release before its turn.
                      type: boolean
                    from:
                      description: From is the release at which the present hop begins.
                      type: string
                    hopped:
                      description: Hopped is true once it has finished a hop.
                      type: boolean
                    id:
                      description: ID tells the rollout from another of the same name.
                      type: string
                    message:
                      description: Message explains the reason.
                      type: string
                    name:
                      description: Name is the rollout's name.
                      type: string
                    reason:
                      description: Reason names why it has failed, or what it waits
                        for.
                      type: string
                    release:
                      description: Release is the release that the rollout moves clusters
                        to.
                      type: string
                    retried:
                      description: Retried is true while it is being tried again.
                      type: boolean
                    retries:
                      description: Retries is how often the rollout had been retried
                        when the cluster failed.
                      format: int32
                      type: integer
                    revision:
                      description: Revision is the revision that the cluster gets
                        with its present or last hop.
                      type: string
                    since:
                      description: Since is when that stage began.
                      format: date-time
                      type: string
                    stage:
                      description: Stage is joined, before, apps, starting, awaiting,
                        upgrading, after, done or failed.
                      type: string
                    statusBefore:
                      description: StatusBefore is when the cluster's status had last
                        changed before the hop.
                      format: date-time
                      type: string
                    to:
                      description: To is the release at which it ends.
                      type: string
                    wave:
                      description: Wave is the wave in which the cluster had its turn.
                      type: string
                  required:
                  - id
                  - name
                  - release
                  - stage
                  - wave
                  type: object
                type: array
              variables:
                description: Variables names the topology variables that releases
                  have set, so that a later hop can remove them.
                items:
                  type: string
                type: array
            type: object
            x-kubernetes-map-type: atomic
          status:
            description: ReleaseBindingStatus says what a cluster runs.
            properties:
              apps:
                description: Apps are those of its release, and those that the operator
                  has installed. It is empty if none of them can be seen.
                items:
                  description: AppStatus compares the version of an app that a cluster
                    should run with the one that it does.
                  properties:
                    desired:
                      description: Desired is its version in the release. It is empty
                        if the release no longer gives the cluster this app.
                      type: string
                    installed:
                      description: Installed is the version of its chart that runs.
                        It is empty if none does, or if that cannot be seen.
                      type: string
                    message:
                      description: Message explains the reason.
                      type: string
                    name:
                      description: Name is the app's name.
                      type: string
                    ready:
                      description: Ready is true if it is seen to be installed and
                        to work.
                      type: boolean
                    reason:
                      description: Reason names what is wrong with it, or what it
                        waits for.
                      type: string
                  required:
                  - name
                  type: object
                type: array
              conditions:
                description: Conditions has UpToDate.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              deploysApps:
                description: DeploysApps is true if the operator installs this cluster's
                  apps.
                type: boolean
              inspection:
                description: Inspection is what the operator last found in the cluster
                  itself.
                properties:
                  apps:
                    description: Apps are those of which it found something that their
                      HelmReleases do not show.
                    items:
                      description: AppInspection is what was found of one app.
                      properties:
                        images:
                          description: Images are the keys at which its adopted values
                            set an image's tag or digest, or * if those could not
                            be checked.
                          items:
                            type: string
                          type: array
                        installed:
                          description: Installed is the version of a Helm release
                            that has no HelmRelease of ours.
                          type: string
                        message:
                          description: Message explains the reason.
                          type: string
                        name:
                          description: Name is the app's name.
                          type: string
                        reason:
                          description: Reason names why it was not changed, or does
                            not work.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  message:
                    description: Message explains the reason.
                    type: string
                  reason:
                    description: Reason names why it could not.
                    type: string
                type: object
              kubernetes:
                description: Kubernetes compares the release's Kubernetes version
                  with those that run.
                properties:
                  desired:
                    description: Desired is the version of the release's kubernetes
                      component.
                    type: string
                  running:
                    description: Running are the versions of the cluster's machines,
                      the lowest first. It is empty if the cluster shows none.
                    items:
                      type: string
                    type: array
                  summary:
                    description: Summary is Running as text, or Unknown.
                    type: string
                type: object
              release:
                description: Release names the releases that the cluster's label matches,
                  or is the label if it matches none.
                type: string
            type: object
            x-kubernetes-map-type: atomic
        type: object
    served: true
    storage: true
    subresources: {}
