namespace Sanuki.Template.Editor
{
    // Inside the namespace, so that no class of the world's can take one of these names.
    using System;
    using System.Collections.Generic;

    /// <summary>The root's class, and the names of its fields.</summary>
    internal sealed class RootTable
    {
        public Type Type;
        public string Name, Logger, Memory, Instance, StartOrder, GlobalNames, Globals, FactoryNames, Factories;
    }

    internal sealed class ClassTable
    {
        public readonly Type Type;
        /// <summary>Its name in Rust, by which slots are named and behaviours are ordered.</summary>
        public readonly string Name;
        public readonly PoolField[] PoolFields;

        public ClassTable(Type type, string name, params PoolField[] poolFields)
        {
            Type = type;
            Name = name;
            PoolFields = poolFields;
        }
    }

    internal sealed class PoolField
    {
        public readonly string Name;
        public readonly Type Type;

        public PoolField(string name, Type type)
        {
            Name = name;
            Type = type;
        }
    }

    /// <summary>What world.toml says of an object.</summary>
    internal sealed class ObjectTable
    {
        public readonly string Path;
        public readonly ComponentTable[] Components;
        public bool IsActive = true;
        public int Layer;
        public global::UnityEngine.Vector3 Position = new global::UnityEngine.Vector3(0, 0, 0);
        public global::UnityEngine.Quaternion Rotation = new global::UnityEngine.Quaternion(0, 0, 0, 1);
        public global::UnityEngine.Vector3 Scale = new global::UnityEngine.Vector3(1, 1, 1);
        public string Global, Factory;

        public ObjectTable(string path, params ComponentTable[] components)
        {
            Path = path;
            Components = components;
        }
    }

    internal sealed class ComponentTable
    {
        public readonly Type Type;
        public readonly bool IsEnabled;
        /// <summary>Whether the root constructs it.</summary>
        public readonly bool IsStarted;
        public readonly List<KeyValuePair<string, object>> Values = new List<KeyValuePair<string, object>>();
        /// <summary>The initial values of the fields that world.toml leaves out.</summary>
        public readonly List<KeyValuePair<string, object>> Defaults = new List<KeyValuePair<string, object>>();

        public ComponentTable(Type type, bool isEnabled, bool isStarted)
        {
            Type = type;
            IsEnabled = isEnabled;
            IsStarted = isStarted;
        }

        public ComponentTable Set(string member, object value)
        {
            Values.Add(new KeyValuePair<string, object>(member, value));
            return this;
        }

        /// <summary>A behaviour keeps its callbacks as two arrays.</summary>
        public ComponentTable SetCallbacks(string targets, string methods, object[] handlers)
        {
            return Set(targets, handlers).Set(methods, Array.ConvertAll(handlers, handler => (object)((Handler)handler).Method));
        }

        public ComponentTable Expect(string member, object value)
        {
            Defaults.Add(new KeyValuePair<string, object>(member, value));
            return this;
        }
    }

    /// <summary>A component or an object of the scene.</summary>
    internal class Target
    {
        public readonly string Path;
        public readonly Type Type;

        public Target(string path, Type type)
        {
            Path = path;
            Type = type;
        }
    }

    internal sealed class Handler : Target
    {
        public readonly string Method;

        public Handler(string path, Type type, string method) : base(path, type)
        {
            Method = method;
        }
    }

    /// <summary>A value of whichever enum its member has.</summary>
    internal sealed class Variant
    {
        public readonly string Name;

        public Variant(string name)
        {
            Name = name;
        }
    }
}
