apiVersion: v2
name: release-operator
description: Runs the components of platform releases, and never removes what a cluster needs.
home: https://github.com/release-operator/release-operator
type: application
version: 5.0.0
appVersion: 5.0.0
