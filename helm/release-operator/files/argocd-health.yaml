# Argo CD's health checks for our kinds, as a patch for its ConfigMap. docs/guides/gitops.md says how to apply it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.release.giantswarm.io_Release: &check |
    local status = obj.status or {}

    local function condition(kind, value)
      for _, each in ipairs(status.conditions or {}) do
        if each.type == kind and each.status == value then
          return each
        end
      end
    end

    -- Returns nil without a cause, so that "or" picks the first verdict that applies.
    local function verdict(health, cause)
      return cause and {status = health, message = (cause.reason or "") .. ": " .. (cause.message or "")}
    end

    local function releaseHealth()
      -- A dormant release is as it should be, and must not hold up a sync.
      if status.reason == "Dormant" then
        return verdict("Unknown", condition("InUse", "Unknown"))
          or {status = "Healthy", message = "Dormant: the operator starts nothing for this release"}
      end
      if not condition("Ready", "True") then
        return verdict("Progressing", condition("Ready", "False"))
          or verdict("Unknown", condition("Ready", "Unknown") or status)
      end
      local ailing = condition("Healthy", "False")
      if ailing then
        return verdict(ailing.reason == "WorkloadFailed" and "Degraded" or "Progressing", ailing)
      end
      local unknown = condition("Healthy", "Unknown")
      if unknown and unknown.reason ~= "NotDeployed" then
        return verdict("Unknown", unknown)
      end
      return verdict("Healthy", condition("Ready", "True"))
    end

    local function batchOrRolloutHealth()
      local waitsForAPerson = {Paused = true, AwaitingApproval = true, Suspended = true}
      return verdict("Healthy", condition("Complete", "True"))
        or verdict(waitsForAPerson[status.reason or ""] and "Suspended" or "Progressing", status)
    end

    -- The operator does not write the status of a paused object, so that status may be old.
    local annotations = obj.metadata.annotations or {}
    for _, prefix in ipairs({"release-operator.giantswarm.io", "operatorkit.giantswarm.io", "cluster.x-k8s.io"}) do
      if annotations[prefix .. "/paused"] == "true" then
        return {status = "Suspended", message = "Paused by the annotation " .. prefix .. "/paused"}
      end
    end
    if status.observedGeneration == nil or status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for release-operator to see this generation"}
    end
    return verdict("Degraded", condition("Stalled", "True") or condition("WriteRefused", "True"))
      or obj.kind == "Release" and releaseHealth()
      or batchOrRolloutHealth()
  resource.customizations.health.release.giantswarm.io_ReleaseBatch: *check
  resource.customizations.health.release.giantswarm.io_ReleaseRollout: *check
