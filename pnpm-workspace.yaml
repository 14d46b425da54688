verifyDepsBeforeRun: install
ignoredBuiltDependencies: [esbuild]
allowBuilds: { esbuild: false }
