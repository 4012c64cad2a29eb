name: Pinning
runs:
  plain:
    environment_variables:
  pinned:
    override_parameters:
      tlgb: 0.50
      sohpi: 25
    environment_variables:
      DOTNET_gcServer: 0
      DOTNET_GCgen0size: 100000
gcperfsim_configurations:
  parameters:
    tc: 4
    tlgb: 1
    sohsr: 100-4000
  gcperfsim_path: D:\sim\GCPerfSim.dll
environment:
  environment_variables:
    DOTNET_gcServer: 1
    DOTNET_GCHeapCount: 12
  default_max_seconds: 60
coreruns:
  baseline:
    path: /opt/old/corerun
  next:
    path: /opt/new/corerun
    environment_variables:
      DOTNET_GCgen0size: 0x0200000
linux_coreruns:
output:
  path: D:\out
trace_configurations:
  type: gc
